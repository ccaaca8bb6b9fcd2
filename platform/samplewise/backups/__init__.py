"""Backups: one ZIP file with every table and stored file, which restores into SQLite or PostgreSQL."""
