"""The figures and charts behind `describe` and `plot_columns`, and marks that other charts share."""
