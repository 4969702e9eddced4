import { readSmallFile } from "@hooks/shell";
import { maySeemSecret } from "./hints.ts";

export const LARGEST_SECRET = 1_000_000;

const TEMPLATE =
  /[._-](example|sample|template|tpl|tmpl|dist|defaults|schema)(\.[^./]+)?$|\/(example|sample|template)\.env$/i;
const CODE = /\.([cm]?[jt]sx?|py|rb|go|rs|java|php|md|html|pub|enc|gpg|age|vault)$/;

/** Secret by its name alone. */
const DOTENV = /\/(\.env([._-][^/]+|~)?|[^/]+\.env|\.dev\.vars|\.secrets?)$/i;
const STORES =
  /\/(id_(rsa|dsa|ecdsa|ed25519)[^/]*|[._]netrc|\.git-credentials|\.pgpass|\.vault-token|\.htpasswd|master\.key|\.aws\/credentials|\.aws\/(sso|cli)\/cache\/[^/]+|\.kube\/config|\.cargo\/credentials(\.toml)?|\.gem\/credentials|\.claude\/\.credentials\.json|\.config\/gcloud\/[^/]*(credentials|tokens)[^/]*|\.azure\/[^/]*token[^/]*|\.gnupg\/(private-keys[^/]*\/[^/]+|secring\.gpg)|credentials\.tfrc\.json|etc\/shadow|etc\/ssh\/ssh_host_\w+_key|run\/secrets\/[^/]+)$/i;
const KEYS = /\.(key|p8|p12|pfx|ppk|jks|keystore)$/i;

/** Secret when its content says so. */
const MAYBE_KEY = /\.pem$|\/\.ssh\/(?!config|known_hosts|authorized_keys)[^/]+$/i;
const MAYBE_SETTINGS =
  /\/(\.npmrc|\.yarnrc\.yml|\.pypirc|\.envrc|\.my\.cnf|\.s3cfg|\.boto|auth\.json|kubeconfig|\.docker\/config\.json|gh\/hosts\.yml|rclone\.conf|(secrets?|credentials)(\.\w+)?\.(json|ya?ml|toml|ini|txt|sh)|credentials|[^/]*(service[-_]?account|client_secret|adminsdk)[^/]*\.json|[^/]+\.tf(vars|state))$/i;
const CREDENTIAL =
  /(token|secret|passw(or)?d|auth|api_?key|private_key|access_key|key-data)\w*["']?\s*[=:]\s*["']?(?![$<{["'\s]|true|false|null)\S|PRIVATE KEY|:\/\/[^\s:/]+:[^\s@$]+@/i;

/** `store` is a known home of credentials, and `file` any other secret file. Paths use forward slashes. */
export function secretKind(path: string): "store" | "file" | undefined {
  if (!maySeemSecret(path) || CODE.test(path)) return undefined;
  const isNamed = [DOTENV, STORES, KEYS, MAYBE_KEY, MAYBE_SETTINGS].some((pattern) => pattern.test(path));
  if (!isNamed || TEMPLATE.test(path)) return undefined;
  if (STORES.test(path)) return "store";
  if (DOTENV.test(path)) return "file";
  const text = readSmallFile(path, LARGEST_SECRET) ?? "";
  const isPublic = /BEGIN (CERTIFICATE|[A-Z ]*PUBLIC KEY)/.test(text) && !text.includes("PRIVATE KEY");
  if (KEYS.test(path) || MAYBE_KEY.test(path))
    return !isPublic && (KEYS.test(path) || /private key/i.test(text)) ? "file" : undefined;
  return CREDENTIAL.test(text) || (/\/secrets?\.[^/]+$/.test(path) && text.trim() !== "") ? "file" : undefined;
}
