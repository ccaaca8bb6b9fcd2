"""What many lots say of a supplier, when each inspection stopped as soon as it could."""
