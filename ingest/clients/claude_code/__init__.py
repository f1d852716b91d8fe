"""Claude Code."""

from ingest.clients.claude_code.setup import SETUP
from ingest.clients.client import Client
from ingest.folders import config_folder
from ingest.vocabulary import CLAUDE_CODE

CLIENT = Client(CLAUDE_CODE, "Claude Code", config_folder, SETUP)
