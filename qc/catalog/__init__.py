"""What is inspected and who sends it: parts, with their characteristics and defect types, and suppliers."""
