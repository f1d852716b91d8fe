"""Everyday words. They sharpen the reading of the languages listed; any other is read by statistics alone."""

import re


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = word_set("""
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
VERBS = word_set("""
    add address analyse analyze apply audit benchmark build bump check clean close commit compare configure convert
    create cut debug delete deploy describe document draft evaluate execute explain export extract fetch find fix format
    generate handle implement import improve include inspect install investigate lint list look merge migrate move
    open optimise optimize plan prepare profile publish pull push read rebase rebuild refactor regenerate release
    remove rename reply reproduce resolve restart revert review rewrite run ship show simplify split squash start
    summarise summarize sync tag test translate triage update upgrade validate verify work write
""")

# Verbs that open any kind of task.
GENERAL_VERBS = word_set(
    "add check create execute find fix handle implement include look open remove run show start update work"
)

# What goes with a change in any project, as opposed to what one project is about.
BY_PRODUCTS = word_set("""
    test spec coverage doc docs documentation docstring readme changelog comment lint linter format typecheck
    translation migration description screenshot snapshot example schema version
    prueba teste documentación documentação тест тесты документация документацию
""")

# Developers mix these with the English words, and a skill's name has to be in Latin letters.
_IN_ENGLISH = """
    add 追加 添加 新增 추가; branch ブランチ 分支; build ビルド 构建 建置 빌드;
    check チェック 检查 檢查; comment コメント 指摘 评论 注释 註解 주석; commit コミット 提交 커밋 коммит;
    conflict コンフリクト 競合 冲突 衝突; create 作成 创建 建立 생성; delete 削除 删除 刪除 삭제;
    deploy デプロイ 部署 배포 деплой; discuss 相談 讨论 討論 논의; docs ドキュメント 文档 문서;
    error エラー 错误 錯誤 에러; explain 説明 解释 解釋 설명; fail 失敗 失败 실패; fix 修正 修复 修復 수정;
    format フォーマット; handle 対応; implement 実装 实现 實作 구현; investigate 調査 调查 調查;
    issue イシュー 이슈; lint リント; merge マージ 合并 合併 머지;
    message メッセージ 消息 訊息 메시지; production 本番 生产; staging ステージング 스테이징;
    migration マイグレーション 迁移 遷移; plan 計画 プラン 计划 計畫; pr プルリク プルリクエスト;
    push プッシュ 推送 푸시; rebase リベース; refactor リファクタ リファクタリング 重构 重構;
    release リリース 发布 發布 релиз; review レビュー 审查 審查 리뷰 ревью; run 実行 运行 執行 실행;
    summarize 要約 总结 總結 整理 요약; tag タグ; test テスト 测试 測試 테스트; translate 翻訳 翻译 翻譯 번역;
    update 更新 업데이트; version バージョン 版本 버전;
"""
IN_ENGLISH = {word: group.split()[0] for group in _IN_ENGLISH.split(";") for word in group.split()[1:]}

COURTESY = re.compile(
    r"(?i)^(?:(?:ok(?:ay)?|no(?=,)|again(?=[,:])|yes|yeah|great|good|nice|perfect|thanks|hmm+|ah|and|but|so|now|then|also|please|just|maybe"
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
    r"(?i)\b(?:fail|error|exception|traceback|panic|broke|red\b|crash|falla|falha|échou|fehl|ошибк|падает)|失敗|エラー|落ち|失败|报错|실패"
)

REMARK = re.compile(
    r"(?i)feedback|finding|review|comment|remark|suggestion|\bnit\b|指摘|レビュー|コメント|评论|审查|리뷰|замечани"
)

PERSONAL = re.compile(r"(?i)\b(?:i|i'm|i'd|me|my|we|our|us|you|your|please|let'?s)\b|\?")

# A clause that starts with one of these is an instruction.
ORDERS = VERBS | word_set("""
    amend announce append archive ask assign attach avoid base begin branch call cap capitalise capitalize change
    cherry-pick choose cite clear comment compile confirm copy cover cut define disable double-check drop edit
    enable end ensure exclude file finish follow get give go group ignore indent keep label launch leave let limit
    link load log lowercase make mark mention mock name note notify omit pass pick pin place post prefer prefix
    preserve print promote put quote record redeploy reference refresh remember reorder replace report request rerun
    reset restore retry return reuse roll save say scan search seed send set shorten sign skip sort spell stage stash
    stick stop submit switch take target tell tidy trigger trim try turn upload use wait watch wrap""")
REJECTING = word_set("""
    don't dont never not no stop avoid without remove drop delete skip omit exclude forget quit ignore
    removing dropping deleting skipping omitting forgetting ignoring""")
WANTING = word_set("always should must need needs forgot missed didn't didnt haven't want prefer supposed")
DESCRIBING = word_set("isn't aren't wasn't doesn't doesnt won't can't")
PLACING = word_set("to in into on onto at for from under inside with")
CONDITIONS = word_set("before until unless after when whenever if because since so as while or")

FILLER = (
    FUNCTION_WORDS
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

# How an instruction opens when it is meant to last. What follows the first kind is the instruction itself.
FROM_NOW_ON = re.compile(
    r"(?i)^(?:(?:from (?:now|here) on(?: out)?|going forward|in (?:the )?future|next time|as a rule"
    r"|for (?:future reference|the future|next time)|(?:note|remember(?: that| this)?|don'?t forget"
    r"|(?:keep|bear)(?: this| that)? in mind) (?:for (?:the future|next time|later)|going forward|from now on)"
    r"|remember(?: that| this(?=:)| to)?|don'?t forget(?=:)|(?:keep|bear)(?: this)? in mind(?: that)?"
    r"|in this (?:repo|project|codebase)|ab jetzt|ab sofort|désormais|à partir de maintenant|de ahora en adelante"
    r"|a partir de (?:ahora|agora)|de agora em diante|daqui (?:pra|para) frente|запомни|впредь)\b"
    r"|今後は?(?![もの])|これからは|(?:以後|以后)(?!再|有)|从现在开始|從現在開始|记住|記住|앞으로는?)[\s,:;，、：-]*"
)
TO_THE_END = re.compile(r"(?i),? (?:from now on|going forward)$")
# Of those, the ones that open a remark as often as an instruction.
MERELY_LOOKS_AHEAD = re.compile(r"(?i)going forward|in |for |next time|remember|don|keep|bear|note")
# In each language, without the words that make "always" the start of a complaint.
ALWAYS_ELSEWHERE = re.compile(
    r"(?i)^(?:(?:siempre|nunca|sempre) "
    r"(?!(?:hab|he|ha|hay|d[aá]|me|se|es|est[aá]|sale|pasa|l[oa]|el|o|a|tem|vi|que)\w{0,2} )"
    r"|(?:immer|niemals|nie) (?!(?:noch|wieder|wenn|d(?:er|ie|as) (?:gleiche|selbe)))(?=.*e[lr]?n$)"
    r"|(?:ne jamais|toujours) \w+(?:er|ir|re) |(?:всегда|никогда не) \w+(?:й|и|йте|ите)\b|永远|永遠|一律"
    r"|(?:항상|절대).*(?:해|해줘|세요|마|것)$)|(?:必ず(?!しも)|常に).*(?:して|ください|こと|で)$"
)
ALWAYS = re.compile(
    r"(?i)^(?:(?:we|you)(?: should| must)? )?(?:always|never|(?:don'?t|do not) ever) (?!mind)|"
    + ALWAYS_ELSEWHERE.pattern.removeprefix("(?i)")
)
NEGATED_ELSEWHERE = re.compile(r"(?i)\b(?:keine?n?|nicht|pas|plus|não|не)\b|不要|ないで")
BAN = re.compile(
    r"(?i)^(?:(?:we|you) )?(?:don'?t|do not|never|stop \w+ing|avoid|no more|shouldn'?t|should not|must not)\b"
    r"(?! (?:mind|worry|know|think|see|need|have|want|understand|care|forget|remember|like)\b)"
    r"|^(?:请|請)?(?:不要|[别別](?!的|人))|ないで(?:ください)?$"
)
CONTRAST = re.compile(
    r"(?i)^(?:use|prefer) .{1,40}?(?:,? (?:not|never|instead of|rather than|over)) \S|ではなく|じゃなく|而不是"
)
FOR_NOW = re.compile(
    r"(?i)\b(?:for (?:now|the moment)|this (?:time|once|one|week)|today|tonight|tomorrow|yet|right now|on until"
    r"|(?:in|for|on) this (?:pr|branch|session|task|case|commit|change|ticket|file)"
    r"|in (?:the meantime|that case))\b|今回は|今日は|这次|這次|今天|先不"
)
WITHDRAWAL = re.compile(
    r"(?i)\b(?:no longer|any ?more|no need to|(?:forget|scratch|ignore|drop) (?:that|what i|the rule)|changed my mind"
    r"|you (?:can|may) (?:now )?\w+.* (?:again|now|from now on)|(?:fine|ok(?:ay)?|allowed) (?:to|now|again))\b"
    r"|もう.*(?:不要|いい)|不用再"
)
# Words that point at the work in hand, and mean nothing in a file.
POINTERS = word_set("it its this that these those them they there above below former latter")
REMEMBER_THIS = re.compile(
    r"(?i)(?<!\bi )(?<!n't )\b(?:remember|memori[sz]e) (?:this|that|it)\b|\bmake a note\b|\bto (?:your )?memory\b"
    r"|\b(?:never|not|n't) (?:repeats?|happens? again)\b|覚えて|记住|記住|기억해"
)

# What the user asks for when the time has come. Done unasked, each would take a decision from them.
DECISIONS = word_set("""
    commit push merge pr branch rebase release deploy publish ship delete revert squash tag close implement fix
    continue proceed start stop restart kill apply approve check see look read review address show""")
