"""The lessons' figures, sized for a projector."""
