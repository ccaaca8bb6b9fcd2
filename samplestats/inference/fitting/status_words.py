"""What people call lifetimes and their status columns. The patterns match plain `words`."""

import re
import unicodedata


def words(text: str) -> str:
    """In lower case, without accents, and with single spaces between the words."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text[:200]).lower().replace("ł", "l").replace("ı", "i")
    bare = "".join(each for each in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(each))
    return " ".join(re.findall(r"[^\W_]+", bare))


LIFE = re.compile(
    r"^(?!.*(satisf|[cq]u?alid|qualit|jakosc|expect|esperan|style|insurance)).*?"
    r"(\b(life|lives|life ?(time|span)s?|surv(ival|time)\w*|ttf|(to|until) (fail\w*|event|death)|follow up|futime"
    r"|\w*(lebensdauer|laufzeit|standzeit|laufleistung|lastwechsel|uberleben\w*)|de (vie|vida|vita)|vida util|survie"
    r"|supervivencia|sobrevi\w+|sopravvivenza|zycia|przezyci\w|trwalosc|zivotnost|levensduur|livslangd|levetid"
    r"|elinika|kayttoika|elettartam|omur|omru|наработка|службы)\b|寿命|壽命|生存)"
)
"""Hardly anything but a lifetime."""
TIME = re.compile(
    r"\b(h|hrs?|hours?|min|mins|minutes?|seconds|days|weeks|months|years|cycles|km|miles|mileage|revolutions|t|tbf"
    r"|(run|up)?times?|duration|tenure"
    r"|std|\w*(stunden|minuten|tage|wochen|monate|jahre|zyklen|kilometer|zeit|zeiten|dauer)"
    r"|temps|duree|heures|jours|semaines|mois|annees|ti?empo|dura(cion|cao|ta)|horas|dias|semanas|meses|anos|ciclos"
    r"|vida|ore|giorni|mesi|anni|cicli|czas|godz(in|iny)?|dni|miesiace|cykl[ey]|cas|doba|hodiny|\w*(tijd|duur|aika)"
    r"|uren|dagen|maanden|(drift)?s?tid|timmar|timer|dagar|tunnit|ido|sure|suresi|saat|timp|время|часы|дни|ч)\b"
    r"|時間|时间|日数|天数"
)
"""A lifetime, or any other time or use."""

CENSORED = re.compile(
    r"(right )?censored|(rechts ?)?zensiert|still (running|working|alive|in service)|(not|un) ?(yet )?failed"
    r"|no failure|survivor|lae?uft noch|(noch )?nicht ausgefallen|kein ausfall|durchlae?ufer|run ?out"
    r"|censur(ee?|ad[oa]|at[oa])|o?cenzurowan[aey]"
)
"""Needs no other word beside it."""
RUNNING = re.compile(
    r"running|suspended|suspension|survived|alive|working|operating|in (service|operation|use)"
    r"|lae?uft|laufend|(noch )?(in betrieb|intakt)|ue?berlebt|lebt|suspendiert"
    r"|en (marche|service|servicio|marcha|funcionamiento)|fonctionne|vivante?|funcion(a|ando)|viv[oa]|funzionante"
    r"|dziala|pracuje|sprawn[aey]|zyje"
)
SOUND = re.compile(r"ok|okay|i ?o|in ordnung|active|aktiv|intact|s|c")
"""Also the words of an ordinary inspection."""
FAILED = re.compile(
    r"failed|failure|fail|f|broken|dead|died|death|event|ausgefallen|ausfall|defekt|kaputt|gebrochen|bruch|tot"
    r"|verstorben|gestorben|(en )?panne|defaillan(ce|te?)|deces|decedee?|fall(o|a|ad[oa])|averia(d[oa])?|muert[oae]"
    r"|falh(a|ou)|obito|guasto|awaria|uszkodz(on[aey]|enie)|zgon"
)

FLAG_OF_AN_END = re.compile(rf"(is |has )?({FAILED.pattern}|status|ereignis)( (flag|status|observed|indicator))?")
"""The name of a column that is 1 where a life has ended."""
STATE = re.compile(
    r"(?!.*(marital|civil|cywil|smok|employ))"
    r"(\w+ )?(status|state|\w*zustand|f s|s f|f or s|outcome|cens|\w*(cens[ou]r|[cz]enzur|zensi?[ue]r)\w*|evento?"
    r"|evenement|etat|statut|estado|situa(cion|cao)|stato|esito|stan|zdarzenie|stav|toestand|til+stand|tila|allapot"
    r"|durum|stare|статус|состояние|状態|状态)( \w+){0,3}"
    r"|(is )?(ok|activ[eoa]|actif|aktiv|attivo|aktywny|ended|delta|flag|indicator)"
)
"""The name of a column that may say either."""
GROUPING = re.compile(
    r"\b(suppliers?|vendor|manufacturer|maker?|brand|batch|lot|sex|gender|group|arm|treatment|cohort|line|type|model"
    r"|variant|version|design|material|machine|plant|site|location|region|country|shift|operator"
    r"|lieferant|hersteller|charge|geschlecht|\w*gruppe|linie|typ|modell|werk|schicht|maschine"
    r"|fournisseur|sexe|groupe|ligne|proveedor|fornecedor|fornitore|lot(e|to)|sexo|sesso|grupp?o|tipo|linea"
    r"|dostawca|partia|plec|grupa)\b"
)
"""In the name of a column that sorts the rows into kinds."""
GROUPS = re.compile(r"(.+ |)a/\1b|(\D+)\d+/\2\d+|f/m|m/w|female/male|m[ae]n/wom[ae]n|mannlich/weiblich")
"""The two values of such a column, sorted and with a slash between them."""
YES = {"1", "true", "yes", "y", "ja", "j", "oui", "si", "sim", "tak"}
NO = {"0", "false", "no", "n", "nein", "nee", "non", "nao", "nie"}
