"""Getting a table ready for a method: formulas on its columns, event logs, and a glance at each column."""
