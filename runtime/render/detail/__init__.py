"""The steps that draw models at less detail."""
