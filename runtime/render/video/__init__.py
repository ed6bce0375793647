"""Videos' pictures on the GPU. A picture that shows none imports none of this."""
