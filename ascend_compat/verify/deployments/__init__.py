"""The deployments that the plugin's own jobs run on real cards: reading them, and rehearsing them."""
