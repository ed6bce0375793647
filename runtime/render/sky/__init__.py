"""What the sky's and the rain's passes need of the device."""
