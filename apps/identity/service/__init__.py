"""The national real-name service: its wire format, our client, and a simulator."""
