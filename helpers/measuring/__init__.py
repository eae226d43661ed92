"""Measurement: from audio and phone sequences to token measurements and one vector per phone."""
