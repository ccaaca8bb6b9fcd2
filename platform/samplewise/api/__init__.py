"""What every API view shares: the caller, input, lists and errors."""
