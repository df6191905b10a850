import { createHmac } from 'node:crypto';
import { createTransport } from 'nodemailer';
import type { News } from './alerts';
import type { Mail, Webhook } from './notification.schemas';

const TIMEOUT_MS = 10_000;

export interface Message {
  /** The same in every retry. */
  id: string;
  cluster: string;
  event: News['trend'] | 'test';
  title: string;
  message: string;
  link: string;
  changes: Omit<News, 'page'>[];
}

/** Gives why it failed, if it did: a status or a code, never the receiver's words or its address. */
export async function send(destination: Webhook | Mail, message: Message): Promise<string | null> {
  try {
    return await (destination.kind === 'webhook' ? post(destination, message) : mail(destination, message));
  } catch (error) {
    const { name, code, cause, responseCode } = error as NodeJS.ErrnoException & { responseCode?: number };
    if (responseCode) return `The mail server answered ${responseCode}.`;
    if (name === 'TimeoutError' || code === 'ETIMEDOUT') return 'It did not answer in time.';
    return `The connection failed (${(cause as NodeJS.ErrnoException | undefined)?.code ?? code ?? name}).`;
  }
}

/** Signed as the Standard Webhooks specification lays down. */
async function post({ url, format, signingSecret }: Webhook, message: Message): Promise<string | null> {
  const body = JSON.stringify({
    ...message,
    text: chatText(message),
    ...(format === 'teams' && teamsCard(message)),
  });
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from(signingSecret.replace('whsec_', ''), 'base64');
  const signature = createHmac('sha256', key).update(`${message.id}.${timestamp}.${body}`).digest('base64');
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'webhook-id': message.id,
      'webhook-timestamp': timestamp,
      'webhook-signature': `v1,${signature}`,
    },
    body,
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  await response.body?.cancel();
  if (response.ok) return null;
  return `It answered ${response.status}${response.status < 400 ? ', and redirects are not followed' : ''}.`;
}

/** Slack takes these three characters for markup. */
function chatText({ title, message, link }: Message): string {
  return `${title}\n${message}\n${link}`
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

/** Unlike a TextBlock, a TextRun is not read as Markdown. */
function teamsCard({ title, message, link }: Message): object {
  const block = (text: string, weight: string): object => ({
    type: 'RichTextBlock',
    inlines: [{ type: 'TextRun', text, weight }],
  });
  const content = {
    type: 'AdaptiveCard',
    version: '1.4',
    body: [block(title, 'bolder'), ...message.split('\n').map((line) => block(line, 'default'))],
    actions: [{ type: 'Action.OpenUrl', title: 'Open in Berth', url: link }],
  };
  return {
    type: 'message',
    attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }],
  };
}

async function mail(
  { host, port, encryption, login, from, to }: Mail,
  { id, title, message, link }: Message,
): Promise<null> {
  await createTransport({
    host,
    port,
    secure: encryption === 'tls',
    requireTLS: encryption === 'starttls',
    ignoreTLS: encryption === 'none',
    auth: login && { user: login.user, pass: login.password },
    connectionTimeout: TIMEOUT_MS,
    greetingTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
  }).sendMail({
    from,
    to,
    subject: title,
    text: `${message}\n\n${link}\n`,
    messageId: `<${id}@${from.split('@')[1]}>`,
  });
  return null;
}
