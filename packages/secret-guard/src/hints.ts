const WORDS = "env secret credential key token pass id_ /. shadow auth kube account adminsdk netrc .tf".split(" ");
const ENDINGS = ".p8 .p12 .pfx .ppk .pem .jks .conf gh/hosts.yml".split(" ");
const DIRECTORIES = ["/.aws/", "/.gnupg/", "/.config/"];

/** The path of every secret file passes this, and it is much cheaper than compiling their patterns. */
export function maySeemSecret(path: string): boolean {
  const lower = path.toLowerCase();
  const end = lower.slice(Math.max(0, lower.lastIndexOf("/", lower.lastIndexOf("/") - 1)));
  return (
    WORDS.some((word) => end.includes(word)) ||
    ENDINGS.some((ending) => end.endsWith(ending)) ||
    DIRECTORIES.some((directory) => lower.includes(directory))
  );
}
