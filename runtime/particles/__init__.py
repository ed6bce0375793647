"""Particles. When their graphs emit is game state. Where each one is, is presentation."""
