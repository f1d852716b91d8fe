"""Everyday words. They sharpen the reading of the languages listed; any other is read by statistics alone."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = _words("""
    a about above actually after again against ah all already also am an and another any anything are aren't as at
    back be because been before being below best better bit both but by can can't cannot could couldn't did didn't do
    does doesn't doing don't done dont down each either else etc even ever every everything few first for from get
    give go going good great had has have haven't having he hello help here hey hi hmm how i i'd i'll i'm i've if in
    instead into is isn't it it's its just keep kind know last let let's lets like made make many may maybe me mean
    might mine more most much must my need needs never next no nope not nothing now of off oh ok okay on once one
    ones only or other our out over own please pls pretty probably quick quite rather really right same see seem
    seems shall she should shouldn't since so some something sorry still such sure take than thank thanks that that's
    the their them then there there's these they thing things think this those though through thus to too try two
    under until up us use used using very via want was wasn't way we we'll we're we've well were what what's when
    where whether which while who why will with without won't would wouldn't yeah yep yes yet you you're you've your
    always ahead continue proceed fine cool nice perfect current currently
    al con de del el en es esta este esto favor la las lo los para pero por puedes que se si sí su un una y ya
    au aux avec ce ces cette dans des du est et il je le les merci ne nous oui pas peux plaît pour qui sur tu une vous
    aber auch auf bitte das dem den der die du ein eine einen für ich im ist ja kannst mal mit nein nicht noch und
    von wir zu com da em isso na não os pode sim um uma che di gli per puoi het een van
    а в да для и из как на не нет но по пожалуйста с то что это
    はい いいえ 確認 お願 願 下 今 的 了 请 帮我 一下 这个 我们 可以 好的 继续 네 해줘 주세
""")

# The jobs that a request opens with. One of these first makes a name read as an order.
VERBS = _words("""
    add address analyse analyze apply audit benchmark build bump check clean close commit compare configure convert
    create debug delete deploy describe document draft evaluate execute explain export extract fetch find fix format
    generate handle implement import improve include inspect install investigate lint list look merge migrate move
    open optimise optimize plan prepare profile publish pull push read rebase rebuild refactor regenerate release
    remove rename reply reproduce resolve restart revert review rewrite run ship show simplify split squash start
    summarise summarize sync tag test translate triage update upgrade validate verify write
""")

# What goes with a change in any project, as opposed to what one project is about.
BY_PRODUCTS = _words("""
    test spec coverage doc docs documentation docstring readme changelog comment lint linter format typecheck
    translation migration screenshot snapshot example schema version
    prueba teste documentación documentação тест тесты документация документацию
    テスト ドキュメント コメント リント フォーマット 翻訳 测试 文档 注释 테스트 문서 주석
""")

COURTESY = re.compile(
    r"(?i)^(?:(?:ok(?:ay)?|yes|yeah|great|good|nice|perfect|thanks|hmm+|ah|and|but|so|now|then|also|please|just|maybe"
    r"|(?:can|could|would|will|should|shall) (?:you|we)|let'?s|i(?:'d| would) like(?: you)? to|i (?:want|need) you to"
    r"|go ahead and|por favor|puedes|bitte|kannst du|peux-tu|пожалуйста)\b[\s,.!:-]*)+"
)

INSTRUCTION = re.compile(
    r"(?i)\b(?:always|never|must|should(?: not|n't)|(?<!i )(?<!we )(?<!they )(?:do not|don'?t)|make sure|ensure"
    r"|remember|avoid|instead of|rather than|prefer|stop \w+ing|only use|no need|from now on|every time"
    r"|siempre|nunca|toujours|jamais|immer|niemals|sempre|всегда|никогда|не надо|не нужно)\b"
    r"|必ず|常に|ないで|禁止|ではなく|じゃなく|すること|しないこと|ようにして|不要|必须|总是|务必|항상|반드시|하지 ?마"
)

FAILURE = re.compile(
    r"(?i)\b(?:fail|error|broke|red\b|crash|falla|falha|échou|fehl|ошибк|падает)|失敗|エラー|落ち|失败|报错|실패"
)
