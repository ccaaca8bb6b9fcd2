"""The arithmetic behind the methods that plan a study."""
