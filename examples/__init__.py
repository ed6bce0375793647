"""Whole projects, which `wirework new --example` copies."""
