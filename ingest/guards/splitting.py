"""The simple commands of a Bash line, as words without their quotes.

Loading tree-sitter takes longer than a guard may, and `shlex` reads heredocs as commands. Where a line is not
understood, commands are missed and never made up.
"""

_ENDS_WORD = frozenset(" \t\r\n;&|()<>")
_SPECIAL = _ENDS_WORD | frozenset("\\'\"$`")
_LEADING = frozenset(("if", "then", "elif", "else", "do", "while", "until", "!", "{"))
_UNKNOWN = "$"  # Stands for whatever an expansion gives.


def simple_commands(line: str) -> list[list[str]]:
    scanner = _Scanner(line)
    try:  # noqa: SIM105  `contextlib` is too slow to import.
        scanner.commands("")
    except (ValueError, RecursionError):  # Something is never closed. What came before it stands.
        pass
    return scanner.found


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.found: list[list[str]] = []
        self.heredocs: list[str] = []  # The words that end those which begin on the next line.

    def commands(self, closer: str) -> None:
        """Read up to `closer`, or to the end."""
        words: list[str] = []
        while self.at < len(self.text):
            char = self.text[self.at]
            if char == closer:
                self.at += 1
                break
            if char in ";&|\n)" and not self._sees("&>"):
                words = self._end(words)
                self.at += 1
                if char == "\n":
                    self._skip_heredocs()
            elif char == "(":
                words = self._parenthesis(words)
            elif not self._skip_filler():
                self._add_word(words, closer)
        self._end(words)

    def _sees(self, *texts: str) -> bool:
        return self.text.startswith(texts, self.at)

    def _skip_past(self, text: str) -> None:
        self.at = self.text.index(text, self.at) + len(text)

    def _line_end(self) -> int:
        end = self.text.find("\n", self.at)
        return len(self.text) if end < 0 else end

    def _end(self, words: list[str]) -> list[str]:
        if words:
            self.found.append(words)
        return []

    def _skip_filler(self) -> bool:
        """Blanks, comments and redirections."""
        if self._sees(" ", "\t", "\r", "\\\n"):
            self.at += 2 if self._sees("\\") else 1
        elif self._sees("#"):
            self.at = self._line_end()
        elif self._sees("<(", ">("):
            self.at += 2
            self.commands(")")
        elif self._sees("<", ">", "&>"):
            self._redirection()
        else:
            return False
        return True

    def _redirection(self) -> None:
        is_heredoc = self._sees("<<") and not self._sees("<<<")
        self.at += 3 if self._sees("<<-") else 1
        while self._sees("<", ">", "&", "|") and not self._sees("<(", ">("):
            self.at += 1
        while self._sees(" ", "\t"):
            self.at += 1
        target = self._word("")
        if is_heredoc:
            self.heredocs.append(target)

    def _skip_heredocs(self) -> None:
        while self.heredocs and self.at < len(self.text):
            end = self._line_end()
            if self.text[self.at : end].lstrip("\t").rstrip("\r") == self.heredocs[0]:
                del self.heredocs[0]
            self.at = end + 1

    def _parenthesis(self, words: list[str]) -> list[str]:
        if self._sees("(("):
            self._skip_past("))")
        elif words and words[-1].endswith("="):  # An array.
            self._skip_past(")")
        elif words and words != ["time"]:  # A function is defined, which runs nothing.
            self._skip_unrun("}")
            return []
        else:
            self.at += 1
            self.commands(")")
        return words

    def _skip_unrun(self, last: str) -> None:
        """Up to the word `last`."""
        while self.at < len(self.text):
            if self._sees("\n"):
                self.at += 1
                self._skip_heredocs()
            elif self._sees(";", "&", "|", "(", ")"):
                self.at += 1
            elif not self._skip_filler() and self._word("") == last:
                return

    def _add_word(self, words: list[str], closer: str) -> None:
        word = self._word(closer)
        if not words and word in ("[[", "case", "function"):
            self._skip_unrun({"[[": "]]", "case": "esac", "function": "}"}[word])
        elif (words or word not in _LEADING) and not (word.isdigit() and self._sees("<", ">")):
            words.append(word)

    def _word(self, closer: str) -> str:
        parts, text = [], self.text
        while self.at < len(text) and (char := text[self.at]) not in _ENDS_WORD and char != closer:
            start = self.at
            if char == "'":
                self.at = text.index("'", start + 1) + 1
                parts.append(text[start + 1 : self.at - 1])
            elif char == '"':
                parts.append(self._quoted('"'))
            elif self._sees("$'"):
                self.at += 1
                parts.append(self._quoted("'"))
            elif char in _SPECIAL:
                parts.append(self._expansion())
            else:
                while self.at < len(text) and text[self.at] not in _SPECIAL:
                    self.at += 1
                parts.append(text[start : self.at])
        return "".join(parts)

    def _quoted(self, quote: str) -> str:
        parts, active = [], "\\$`" if quote == '"' else "\\"
        self.at += 1
        while True:
            end = self.text.index(quote, self.at)
            stop = min((found for char in active if (found := self.text.find(char, self.at, end)) >= 0), default=end)
            parts.append(self.text[self.at : stop])
            self.at = stop
            if stop == end:
                self.at += 1
                return "".join(parts)
            parts.append(self._expansion())

    def _expansion(self) -> str:
        if self._sees("\\"):
            self.at += 2
            return self.text[self.at - 1 : self.at].strip("\n")
        if self._sees("$((", "${"):
            self._skip_past("}" if self._sees("${") else "))")
        elif self._sees("$(", "`"):
            closer = "`" if self._sees("`") else ")"
            self.at += 1 if closer == "`" else 2
            self.commands(closer)
        else:
            self.at += 1
        return _UNKNOWN
