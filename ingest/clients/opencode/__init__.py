"""OpenCode."""

from ingest.clients.client import Client
from ingest.clients.opencode.files import opencode_folder
from ingest.clients.opencode.setup import SETUP

CLIENT = Client("opencode", "OpenCode", opencode_folder, SETUP)
