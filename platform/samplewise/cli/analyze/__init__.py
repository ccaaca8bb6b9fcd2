"""`samplewise analyze`: any method on any table file, without Django or a database."""
