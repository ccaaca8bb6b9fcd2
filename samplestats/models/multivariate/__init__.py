"""Rows as points in the space of several columns: their main directions and their clusters."""
