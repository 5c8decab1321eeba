"""Reads Chinese and English without a model: folding, lexicons, negation and numerals."""
