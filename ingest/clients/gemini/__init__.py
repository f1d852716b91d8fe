"""Gemini CLI."""

from ingest.clients.client import Client
from ingest.clients.gemini.files import gemini_folder
from ingest.clients.gemini.setup import SETUP

CLIENT = Client("gemini", "Gemini CLI", gemini_folder, SETUP)
