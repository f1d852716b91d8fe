"""Everyday forms of secrets, and harmless text that resembles them. Every value is made up, and built here."""

import random
import string

LETTERS = string.ascii_letters + string.digits
HEX = "0123456789abcdef"
CAPITALS = string.ascii_uppercase + string.digits


def made_up(length, alphabet=LETTERS, seed=0):
    return "".join(random.Random(f"{length} {seed}").choices(alphabet, k=length))


PASSWORDS = ["Tr0ub" + "4dor!x", "hunter" + "22", "Winter" + "2031!", "s3cr3t" + "-Horse_9"]
KEYS = [made_up(32), made_up(40, HEX), made_up(20) + "-" + made_up(11) + "_" + made_up(9)]

# `§` stands for the secret, and `⏎` for a new line.
WITH_PASSWORD = r"""
the password for the staging db is §
the password is §.
my password's §, try again
password is now §
I changed the admin password to § yesterday
use the password § for the test user
username pat, password §
password - §
the wifi passphrase is `§`
the password we use on staging is "§"
use § as the password
§ is the password
pw: §
the pass is §
**Password:** §
| password | § |
log in with admin@shop.example / §
login as admin / § and open the cart
sign in with pat@shop.example and §
my creds are admin/§
the test account is pat@shop.example/§
credentials are admin:§
das Passwort ist §
la contraseña es §
le mot de passe est §
пароль: §
パスワードは§です
数据库密码是§
비밀번호는 § 입니다
DB_PASS: §
DB_PASS = "§"
  POSTGRES_PASSWORD: §
PGPASSWORD=§ psql -h db
MYSQL_PWD=§ mysql shop
spring.datasource.password=§
smtp_pass: '§'
const dbPass = '§';
password: str = "§"
var adminPassword string = "§"
'password' => '§',
{"user": "pat", "pass": "§"}
{\"password\": \"§\"}
if password == "§":
os.environ["DB_PASSWORD"] = "§"
os.getenv("DB_PASSWORD", "§")
os.environ.get("DB_PASSWORD") or "§"
ENV.fetch("SMTP_PASSWORD", "§")
define('DB_PASSWORD', '§');
process.env.JWT_SECRET || "§"
process.env.ADMIN_PASSWORD ?? '§'
DB_PASSWORD=${DB_PASSWORD:-§} make
user.set_password("§")
<password>§</password>
<add key="Password" value="§" />
- name: DB_PASSWORD⏎  value: §
ENV DB_PASSWORD §
machine example.test login pat password §
requirepass §
Server=db;User Id=sa;Password=§;
pat:§@tcp(db:3306)/shop
redis://:§@cache:6379
requests.get(url, auth=("pat", "§"))
CREATE USER pat IDENTIFIED WITH caching_sha2_password BY '§'
mysqldump -u root -p§ shop
docker exec db mysql -uroot -p§
redis-cli -h cache -a § ping
ldapsearch -D cn=admin -w § uid=pat
unzip -P § backup.zip
keytool -list -storepass §
htpasswd -b .htpasswd pat §
http -a pat:§ example.test
curl -s \⏎  -u pat:§ example.test
gpg --batch --passphrase § -d a.gpg
deploy --db-password §
ConvertTo-SecureString "§" -AsPlainText
kubectl create secret generic db --from-literal=url=§
echo § | sudo -S make install
echo § | passwd --stdin pat
echo -n 'pat:§' | base64
sudo -S make install <<< '§'
{"element":"Password field","ref":"e12","text":"§"}
{"selector": "#password", "value": "§"}
{"fields":[{"name":"Email","ref":"e1","value":"pat"},{"name":"Password","type":"textbox","ref":"e2","value":"§"}]}
{"uid":"1_7","value":"§"}
{"action":"type","text":"§","tabId":4}
await page.fill('#password', '§')
await page.getByLabel('Password').fill('§');
cy.get('[name=password]').type('§')
driver.find_element(By.ID, "password").send_keys("§")
agent-browser fill @e3 "§"
the admin password's been changed to §
Password (staging): §
smbclient -U pat%§ //host/share
sqlplus pat/§@db
7z a -p§ out.7z notes
openssl enc -aes-256-cbc -k §
rabbitmqctl add_user pat §
net user pat § /add
$cred = "§"
signIn("pat@shop.example", "§")
bcrypt.hash("§", 10)
here is my api key §
the staging db password changed to §
the password just got updated to §, sorry
user admin pass §
username: pat@shop.example, pwd §
sign in as admin with §
I signed in to staging as pat using § and it failed
ENV["API_KEY"] ||= "§"
config.password ??= '§'
db_password <- "§"
echo -n § | base64
printf '%s' "§" | openssl passwd -6 -stdin
base64 <<< §
"""
WITH_KEY = r"""
here is my api key §
here's the key: §
my OpenWeather key is §
the token for the staging cluster is §.
use this token §
new API key:⏎§
client secret → §
use § as the api key
APIキーは§です
STRIPE_KEY = "§"
const mapsKey = '§';
key: §
apiKey := "§"
SECRET_KEY_BASE: §
SECRET_KEY = b"§"
GITHUB_TOKEN_2=§
SENTRY_AUTH ?= §
HASH_SALT="§"
os.environ["API_KEY"] = "§"
os.environ.setdefault("API_KEY", "§")
headers.set("X-Api-Key", "§")
curl -H "X-Auth-Key: §" example.test
curl -H 'PRIVATE-TOKEN: §' example.test
{"auths": {"example.test": {"auth": "§"}}}
client.setApiKey("§")
setx WEATHER_KEY §
deploy --key §
ngrok config add-authtoken §
vault login §
az keyvault secret set --name db --value §
echo § | gh auth login --with-token
echo "§" | npx wrangler secret put STRIPE
printf '%s' '§' | vercel env add STRIPE production
echo -n § | gcloud secrets create stripe --data-file=-
gh auth login --with-token <<< §
https://mainnet.rpc.example/v3/§
https://eth.rpc.example/v2/§?block=1
https://chat.example/api/webhooks/1203945/§
https://hooks.example.test/catch/12345/§/
https://maker.example/trigger/door/with/key/§
https://shop.example/reset-password/§
https://app.example/api/run?code=§
https://weather.example/data?q=Oslo&appid=§
https://§@errors.example/42
echo "§" > ~/.config/app/token
"""
# Wordings that no rule spells out, with values whose looks make up for that.
UNMISTAKABLE = ["Tulipfern" + "990", "otter" + "#fern77", "Tr0ub" + "4dor!x", made_up(20)]
WITH_UNMISTAKABLE = r"""
the password that ops gave me this morning: §
I rotated the password, the new one is §
wrong password, try § instead
when it wants the password type in §
the api key you need for the sandbox would be §
use the key § for stripe
admin pass §
for the token just paste §
log in to the admin panel using §
the account pat@shop.example takes §
das Passwort wurde geändert auf §
echo § | ./unlock
"""
OTHERS = [
    ("try § on staging", PASSWORDS[2]),
    ("the password is §", "swordfish"),
    ("the password for the staging db is §, I think", "marmalade"),
    ('the passphrase is "§"', "correct horse battery"),
    ("the password for the staging db is §", "correct-horse-battery-staple"),
    ("the password is §, I think", "staging_db_pass"),
    ("log in with admin@shop.example / § and look", "purple-monkey-dishwasher"),
    ("log in with admin@shop.example / §", "changeme"),
    ('os.getenv("DB_PASSWORD", "§")', "correct-horse-battery-staple"),
    ("the passcode is §", "481516"),
    ("DB_PASS: §", "marmalade"),
    ('process.env.JWT_SECRET || "§"', "keyboard-cat"),
    ('{"element":"Password","ref":"e2","text":"§"}', "marmalade"),
    ("heroku config:set STRIPE=§", KEYS[0]),
]
VENDOR_KEYS = [
    *(prefix + made_up(52) for prefix in ("gsk_", "xai-", "pplx-", "r8_", "nvapi-", "tvly-", "hvs.", "ATATT3", "fo1_")),
    *(prefix + made_up(40) for prefix in ("lin_api_", "ntn_", "figd_", "glrt-", "gldt-", "GOCSPX-", "dp.pt.", "HRKU-")),
    *(prefix + made_up(64, HEX) for prefix in ("dop_v1_", "doo_v1_", "sntryu_", "xkeysib-", "sk-or-v1-", "rubygems_")),
    *(prefix + made_up(32, HEX) for prefix in ("shpat_", "dapi", "key-", "SK", "sbp_", "pul-", "sqp_", "PMAK-")),
    *(
        prefix + made_up(24)
        for prefix in ("sk_" + "prod_", "sb_secret_", "sq0atp-", "pscale_pw_", "LTAI", "tskey-auth-")
    ),
    "re_" + made_up(8) + "_" + made_up(24),
    "xapp-1-" + made_up(11, CAPITALS) + "-1203945-" + made_up(64, HEX),
    "AGE-SECRET-" + "KEY-1" + made_up(58, CAPITALS),
    "NRAK-" + made_up(27, CAPITALS),
    made_up(32, HEX) + "-us21",
    "pat" + made_up(14) + "." + made_up(64, HEX),
    "1203945867:A" + made_up(34),
    "M" + made_up(23) + "." + made_up(6) + "." + made_up(30),
    made_up(14) + ".atlasv1." + made_up(67),
    "abc8Q~" + made_up(34),
]

HARMLESS = r"""
docker run --name mysql -p3306:3306
docker run --name mysql -p3306:3306 -d mysql:8
docker run -d mariadb -p127.0.0.1:3306:3306
mysql -u root -p shop
mysql -h db -P3306 shop
KEY_FILE=certs/dev.key make serve
TLS_KEY=certs/dev.key make serve
SSH_KEY_PATH=~/.ssh/id_ed25519 ./deploy
GOOGLE_APPLICATION_CREDENTIALS=./service-account.json npm start
POSTGRES_PASSWORD_FILE=/run/secrets/db docker compose up
AUTH_URL=http://localhost:3000 npm run dev
AUTH_PROVIDER=github npm run dev
SKIP_AUTH=1 npm test
CACHE_KEY=deps-v2 make restore
SECRET_NAME=prod-db ./rotate
TOKEN_TTL=3600 make serve
MAX_TOKENS=4096 python run.py
TOKENIZERS_PARALLELISM=false python train.py
GIT_CONFIG_KEY_0=core.hooksPath git commit
GITHUB_TOKEN=${GITHUB_TOKEN:-} make
API_KEY=$(op read op://dev/shop/key) make
export REPO=$PWD RUNS=/tmp/runs2
OLDPWD=/home/pat/shop2
curl -s example.test && docker run -u 1000:1000 web
curl example.test; date -u +%H:%M
ssh -i ~/.ssh/deploy_key2 -p 2222 host
openssl req -new --key server.key
sort --key 2 prices.txt
aws s3api get-object --key reports/2031-01.csv out.csv
docker build --secret ./npmrc.txt .
psql --no-password shop
pass --token to the script
git log -p src/login -p1
echo done | tee login.log
echo $KEY | npx wrangler secret put STRIPE
echo hello | base64
grep -c token <<< "one token"
npm install jsonwebtoken@9.0.2 passport@0.7.0
git clone git@example.test:shop/api2.git
scp pat@host.example:/srv/app2/log.txt .
pip install sk-learn
--- PASS: TestCart2 (0.01s)
PASS src/cart2.test.ts
tests passed: 12, bypass=on
all checks pass: 12/12
"keywords": ["cart", "shop2"]
"author": "Pat2 Doe"
"@repo/api-key": "workspace:*"
key = "user:42"
key={item.id}
sort_key = "created_at"
primary_key=True
cache_key = "9f86d081884c7d659a2feaa0c55ad015"
token: Mutex::new(None)
password = request.form["password"]
password = os.environ["DB_PASSWORD"]
connect(user=user, password=password)
password: z.string().min(8)
password: ${{ secrets.DB_PASSWORD }}
const token = process.env.TOKEN || ""
os.getenv("API_KEY_FILE", "keys/dev.key")
fields = ["password", "email"]
headers.get("token", "missing")
if key == "Enter":
if token == "COLLATE":
fields = ("old_password", "new_password1", "new_password2")
COMMIT=394f81fab87f71aa8938d91ff7a067c524ff344b make release
FILTER=TestCheckoutKeepsTheCartOn404Error make test
echo added > token-notes.md
token_type = "bearer"
<input type="password" name="password2">
- name: TOKEN_TTL⏎  value: 3600
re_match_2fa_codes_v2_and_more
hf_hub_download_with_retries2
key-value-store-for-sessions2
secret_manager_client_factory
{"element":"Search box","ref":"e4","text":"red shoes"}
{"element":"Email","ref":"e4","text":"pat@shop.example"}
{"type":"text","text":"v2.1"}
await page.fill('#email', 'pat@shop.example')
await page.getByLabel('Search').fill('shoes')
the password is wrong
the password is required.
the password is hashed with argon2id
the password is stored in 1Password
the password for the staging db is in the vault
the password is `DB_PASSWORD` in the env file
change the password to something longer
add a password reset page
password must be 12+ characters
see the password docs/auth2.md
error: 1Password: failed to fill whole buffer
my api key is missing
the key is to keep it simple
the key is sha256
the token is 64-bit
the token limit is 200000
the key change is in 394f81f
the secret is in config/prod2.yaml
rotate the api key before 2031-01-05
log in with Google / GitHub
log in with OAuth2 and SAML2
sign in as admin and open /orders/42
mail pat@shop.example / sam@shop.example
https://example.test/shop/api/commit/394f81fab87f71aa8938d91ff7a067c524ff344b
https://example.test/v1/orders/3f2b8c1e-9d4a-4e7b-8a6c-1b2c3d4e5f60
https://example.test/docs/webhooks/getting-started-with-webhooks-v2
https://example.test/assets/main.4f3a9c1b2d5e6f7a8b9c0d1e.js
image: shop@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08
the password hash changed to argon2id
the password column changed to varchar255
reset the password on postgres16
the token bug was fixed in 394f81fab87f71aa8938d91ff7a067c524ff344b
the key exchange uses Curve25519
the key is read as BigInt64
the login breaks on Windows11
the login action needs checkout@v4
the login form needs lodash@^4
the login for Microsoft365 fails
the key lookup is slow on Postgres16
add the account table in Migration0042
the login bug has been there since January2026
log in with ssh deploy@server01 and restart it
the key is on root@node12
the account of customer cus_NffrFeUfNV2HibXq7Zk2 is locked
sign in as admin with OAuth2
sign in as admin with Google
the user can pass utf8mb4 as the charset
make the tests pass python311 too
it works with Python3!
=Sheet10!A1
const id = Users10!.id
cache[key] ||= "pending"
echo -n hello | base64
echo aGVsbG8= | base64 -d
echo v1.2.3 | base64
echo 394f81fab87f71aa8938d91ff7a067c524ff344b | git cat-file --batch
echo step10 | tee log
パスワードは必須です
密码是必填的
"""


def lines(table):
    return [line.replace("⏎", "\n") for line in table.strip("\n").split("\n")]


def everyday_forms():
    """Each form with each secret that suits it."""
    return [
        *((form, secret) for form in lines(WITH_PASSWORD) for secret in PASSWORDS),
        *((form, secret) for form in lines(WITH_KEY) for secret in KEYS),
        *((form, secret) for form in lines(WITH_UNMISTAKABLE) for secret in UNMISTAKABLE),
        *OTHERS,
        *(("it fails with § every time", key) for key in VENDOR_KEYS),
    ]
