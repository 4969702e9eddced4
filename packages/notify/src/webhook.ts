export interface Announcement {
  readonly event: "input" | "finished" | "failed";
  readonly title: string;
  readonly message: string;
  readonly session_id: string;
}

/** The client waits for this, and the desktop notification does too. */
const TIMEOUT_SECONDS = 3;

function bodyOf(announcement: Announcement): string {
  const line = `${announcement.title}: ${announcement.message}`;
  // Slack reads `text` and Discord `content`. Neither may find a mention in it.
  const text = line.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return JSON.stringify({ ...announcement, text, content: line, allowed_mentions: { parse: [] } });
}

/** Returns why it failed. A webhook's URL is a secret, and fetch's own messages can quote it. */
export async function post(url: string, announcement: Announcement): Promise<string | undefined> {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return "it is not an http or https URL";
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: bodyOf(announcement),
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
    });
    await response.body?.cancel();
    return response.ok ? undefined : `it answered with status ${response.status}`;
  } catch (error) {
    const { name, cause } = error as { name?: string; cause?: { code?: string } };
    if (name === "TimeoutError") return `it gave no answer within ${TIMEOUT_SECONDS} s`;
    return `the request failed${cause?.code ? ` with ${cause.code}` : ""}`;
  }
}
