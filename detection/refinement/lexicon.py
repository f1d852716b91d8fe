"""The English that corrections are read with. Other languages are compared by their words and commands alone."""

from detection.evidence import vocabulary
from detection.evidence.vocabulary import word_set

# A clause that starts with one of these is an instruction.
VERBS = vocabulary.VERBS | word_set("""
    amend announce append archive ask assign attach avoid base branch call cap capitalise capitalize change
    cherry-pick choose cite clear comment compile confirm copy cover cut define disable double-check drop edit
    enable end ensure exclude file finish follow get give go group ignore indent keep label launch leave let limit
    link load log lowercase make mark mention mock name note notify omit pass pick pin place post prefer prefix
    preserve print promote put quote record redeploy reference refresh remember reorder replace report request rerun
    reset restore retry return reuse roll save scan search seed send set shorten sign skip sort spell stage stash
    stick stop submit switch take target tell tidy trigger trim try turn upload use wait watch wrap""")
REJECTING = word_set("""
    don't dont never not no stop avoid without remove drop delete skip omit exclude forget quit ignore
    removing dropping deleting skipping omitting forgetting ignoring""")
WANTING = word_set("always should must need needs forgot missed didn't didnt haven't want prefer supposed")
DESCRIBING = word_set("isn't aren't wasn't doesn't doesnt won't can't")
PLACING = word_set("to in into on onto at for from under inside with")
CONDITIONS = word_set("before until unless after when whenever if because since so as while or")

FILLER = (
    vocabulary.FUNCTION_WORDS
    | REJECTING
    | WANTING
    | DESCRIBING
    | PLACING
    | CONDITIONS
    | word_set("""
    add added adding ago anymore around asked bad call change changed changes code correct directly earlier
    everywhere file files goes got however include included kept leave left line lines look looks makes making new
    project properly put putting ran remember repo repository run running runs said say set skill stuff tell time
    times told uses wait went write writing written wrong wrote hier immer schon wieder non toujours siempre sempre""")
)

# Words for one thing count as the first of them.
SYNONYMS = {
    word: group.split()[0]
    for group in (
        "test tests testing spec specs suite",
        "lint linter linting linters",
        "docs doc documentation",
        "pr prs mr",
        "main master trunk",
        "subject title headline header",
        "ticket issue",
        "coauthor attribution",
        "trailer footer",
        "emoji emojis emoticons",
        "dependency dependencies deps",
        "config configuration",
        "database db",
        "production prod",
        "ask confirm confirmation permission approval",
        "format formatter formatting fmt",
        "folder directory dir",
    )
    for word in group.split()
}
