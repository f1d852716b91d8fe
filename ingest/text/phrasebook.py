"""Phrases that mark a cue, separated by `|`. A cue weighs the same in every language.

English comes first, then German, French, Spanish and Portuguese, Russian, Japanese, Chinese and Korean.
`.` stands for a mark that ends a clause. Phrases in the last three scripts match anywhere, not only as words.
"""

OPENINGS = {
    "opens-no": "no .|nope|nah|no no|no i|no we|no you|no it|no it's|no that|no that's|no the|no this|no don't|no do"
    "|no use|no not|no just|no please|no revert|no remove|no keep|not|stop|wrong"
    "|don't|do not|please don't|that's not|this is not|nein|non .|no así|não .|нет|стоп"
    "|いや|いえ|いいえ|違|ちが|そうじゃ|そうでは|やめ|ストップ|不对|不是|不要|不，|别|아니",
    "opens-but": "but|however|yeah but|yes but|ok but|okay but|yeah . but|yes . but|ok . but|well|although|while"
    "|aber|mais|pero|mas|но|でも|しかし|ただ、|だから|但|可是|근데|하지만",
    "opens-doubt": "hmm|hm|hmmm|wait|actually|oh|ah|uh|um|huh|sorry|hold on|hang on|ugh|warte|moment|attends|espera"
    "|подожди|あれ|あ、|え、|えっ|うーん|ん？|待って|ちょっと待|やっぱ|すみません|ごめん|等等|等一下|잠깐",
    "opens-yes": "yes|yeah|yep|yup|y|ok|okay|sure|great|good|nice|perfect|cool|awesome|excellent|thanks|thank you"
    "|lgtm|looks good|sounds good|go|continue|proceed|do it|agreed|no problem|no worries|no thanks|nevermind"
    "|don't worry|not bad|no . thanks|no . that's fine|no . this is fine|no . it's fine|いえ、大丈夫|問題な|問題あり"
    "|ja|danke|weiter|oui|merci|sí|gracias|sim|obrigado|да|спасибо"
    "|はい|うん|ありがと|了解|いいね|いいです|お願い|おねがい|続け|進め|好|是的|可以|继续|谢谢|네|좋아|계속",
    "opens-next": "now|next|then|also|and|another|one more|finally|jetzt|maintenant|ahora|agora|теперь"
    "|次|では|じゃあ|それでは|続いて|あと|现在|接下来|然后|이제|다음",
    "opens-request": "can you|could you|can we|could we|please|let's|lets|add|create|write|implement|make|run|fix"
    "|check|update|review|show|explain|give|look|read|build|help|what|how|which|where|is|are|does|do we|i want"
    "|i'd like|i need|don't forget|bitte|kannst du|peux tu|puedes|por favor|请|帮我",
}

PHRASES = {
    "why": "why|how come|warum|wieso|pourquoi|por qué|por que|почему|зачем|なぜ|なんで|どうして|为什么|왜",
    "challenge": "why not|why did you|why are you|why do you|why would you|why you|why didn't|why don't|why aren't"
    "|why can't|why are we|why do we|what are you doing|who told you|warum hast du|pourquoi tu|зачем ты"
    "|勝手に|んですか|你为什么",
    "leading-question": "right ?|no ?|or ?|correct ?|isn't it|isn't this|isn't that|isn't there|shouldn't we"
    "|shouldn't it|shouldn't this|shouldn't that|shouldn't the|wouldn't it|wouldn't that|wouldn't this|can't we"
    "|can't you|can't the|couldn't we|don't we|don't you|didn't we|didn't you|doesn't it|doesn't that|aren't we"
    "|are you sure|do we need|do we really|oder ?|non ?|verdad ?|né ?|разве"
    "|では？|のでは|じゃない？|ないですか|ませんか|よね|でしょ|本当に|难道|不是吗|잖아|않나",
    "instead": "instead|rather|. not|and not|prefer|better to|be better|simpler|how about|stattdessen|statt|sondern"
    "|lieber|plutôt|au lieu|en vez|en lugar|em vez|вместо|лучше"
    "|ではなく|じゃなく|でなく|代わりに|かわりに|方がいい|ほうがいい|方が良|ほうが良|而不是|而是|改用|말고|대신|아니라",
    "undo": "revert|reverted|undo|roll back|rollback|put it back|change it back|go back|back to|restore|remove that"
    "|remove this|remove it|remove those|get rid|rückgängig|annule|deshaz|revierte|desfaz|откати|верни"
    "|戻して|元に戻|取り消|消して|撤销|回滚|改回|되돌|원래대로",
    "wrong": "wrong|incorrect|not correct|not right|not true|not what|not how|mistake|misunderstood|you missed"
    "|you forgot|makes no sense|doesn't make sense|hallucination|hallucinated|made up|misleading|falsch|faux"
    "|incorrecto|equivocado|errado|неправильно|неверно|не так"
    "|違い|違う|違っ|ちがう|間違|誤り|誤っ|おかしい|漏れ|忘れて|错了|不对|搞错|틀렸|잘못",
    "restated": "i meant|i mean|i said|i asked|i told|i wanted|i was talking|i didn't|i did not|i never|as i|like i"
    "|the point|on purpose|ich meinte|je voulais|me refiero|quis dizer|я же|я просил"
    "|言った|言いました|意味です|意図|つもり|頼んで|指示し|我说|我的意思|했잖",
    "you-did": "you did|you didn't|you added|you removed|you changed|you wrote|you said|you made|you used|you just"
    "|you are|you're|are you|did you|you have|you've|you should|you need|you were|you can|your|du hast|tu as|ты"
    "|あなた|你",
    "still": "still|again|already|anymore|immer noch|wieder|schon|encore|déjà|todavía|otra vez|ainda|опять|уже"
    "|まだ|また|ままで|ままに|すでに|既に|还是|仍然|已经|아직|여전히",
    "forbids": "don't|do not|never|stop|no need|shouldn't|should not|must not|avoid|not needed|unnecessary|leave"
    "|keep|niemals|jamais|nunca|не надо|не нужно"
    "|ないで|不要|いらない|要らない|いりません|必要ない|必要はな|必要ありま|やめて|禁止"
    "|ダメ|だめ|そのまま|不用|不需要|지 마|필요 없",
    "negation": "not|no|isn't|aren't|doesn't|didn't|wasn't|won't|can't|cannot|couldn't|wouldn't|none|nothing"
    "|nicht|kein|keine|pas|não|не|ない|ません|不|没|않|없",
    "should": "should|supposed|must|needs to|need to|has to|have to|sollte|muss|devrait|doit|debería|deveria|должен"
    "|べき|はず|必要が|ようにして|应该|해야",
    "opinion": "i think|i feel|i'd|i would|i don't think|i don't like|not sure|feels|seems|i'm pretty|confused"
    "|confusing|weird|ich denke|ich finde|je pense|creo que|acho que|кажется"
    "|と思|気がし|微妙|にくい|づらい|我觉得|같아",
    "excess": "too|overkill|verbose|redundant|duplicated|duplicate|not enough|only|just|trop|demasiado|слишком"
    "|すぎ|過ぎ|冗長|だけ|のみ|重複|太|너무",
    "contrast": "but|though|however|aber|mais|pero|mas|но|けど|ですが|ますが|のに|但是|지만",
    "rework": "change|rename|replace|remove|rewrite|move|drop|delete|simplify|shorten|reuse|use|ändere|remplace"
    "|cambia|замени|убери|変えて|変更して|直して|削除して|使って|にして|改成|换成|删掉|바꿔",
    "order": "first|before|zuerst|d'abord|primero|primeiro|сначала|先に|まず|前に|先|먼저",
    "assertion": "is|are|was|it's|that's|there's|has|we have|ist|sind|est|es|é|это|です|ます|是|입니다",
    "personal": "i|i'm|i'd|i've|me|we|you|let's|please|ich|wir|du|je|nous|tu|я|мы|ください|して|たい|我|주세요",
    "ships": "commit|push|pr|merge|release|deploy|コミット|プッシュ|マージ|提交|커밋",
    "broken": "fail|fails|failed|failing|failure|failures|error|errors|broken|broke|crash|crashes|crashed|hangs|stuck"
    "|bug|exception|not working|doesn't work|does not work|didn't work|isn't working|nothing happens|fehler"
    "|funktioniert nicht|erreur|marche pas|no funciona|falla|erro|não funciona|ошибка|не работает"
    "|エラー|失敗|動かな|動きません|動作しな|落ち|バグ|されない|されません|できない|できません"
    "|报错|失败|错误|에러|오류|안 돼",
    "observed": "i get|i got|i'm getting|i see|i don't see|i can't see|i'm seeing|when i|i ran|i tried|i tested|shows"
    "|showing|appears|appear|appeared|displayed|getting|happens|missing|empty|blank|ich bekomme|j'obtiens"
    "|表示され|出ます|出る|出て|出ま|なります|なってい|发现|显示|나와",
    "standing": ". always|. never|we always|we never|you always|should always|should never|must always|must never"
    "|please always|from now on|. in future|. in the future|going forward"
    "|. remember|please remember|keep in mind|note that|fyi"
    "|for reference|by convention|our convention|we use|we prefer|we don't use|in this repo|in this project"
    "|every time you|whenever you|ab jetzt|désormais|de ahora en adelante|de agora em diante|всегда|запомни"
    "|今後|常に|必ず|毎回|覚えて|これからは|このプロジェクトでは|以后|记住|总是|항상|앞으로",
}
