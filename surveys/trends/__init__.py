"""Estimates of one question, wave by wave."""
