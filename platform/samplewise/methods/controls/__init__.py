"""One control for each kind of parameter. Controls nest, as kinds do."""
