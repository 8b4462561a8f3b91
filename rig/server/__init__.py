"""The dashboard, its JSON API and its event stream."""
