"""Campaigns: who was sent which list, who was held out, and what that earned."""
