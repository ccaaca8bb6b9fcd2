"""Tests of whether groups differ in a measurement."""
