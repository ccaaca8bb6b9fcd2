"""The statistics that the survey methods estimate, with their intervals, sentences and charts."""
