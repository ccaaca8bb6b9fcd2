"""Sampling plans and lot inspection."""
