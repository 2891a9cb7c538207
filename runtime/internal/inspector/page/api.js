const token = new URLSearchParams(location.search).get("token");

/** A request that the server answered with an error. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {string} path @param {RequestInit} [options] */
async function request(path, options) {
  const response = await fetch(`/api/${path}`, { ...options, headers: { Authorization: `Bearer ${token}` } });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {[string, string | number][]} [query]
 * @returns {Promise<Answers[Name]>}
 */
export function get(name, query = []) {
  return request(`${name}?${new URLSearchParams(query.map(([key, value]) => [key, String(value)]))}`);
}

/** @param {string} name @param {object} body */
export function post(name, body) {
  return request(name, { method: "POST", body: JSON.stringify(body) });
}

/** @param {string} base64 */
export function decodeBytes(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
