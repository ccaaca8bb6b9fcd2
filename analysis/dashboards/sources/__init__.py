"""What can be pinned. Each kind is stored as a few ids, and worked out afresh as an `Exhibit`."""
