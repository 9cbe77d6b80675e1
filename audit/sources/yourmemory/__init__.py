"""YourMemory."""
