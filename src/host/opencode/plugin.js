// Connects OpenCode to goalify. It passes events to goal-hook and carries out the answers.
// While a session has a goal, it also logs the agent's finished calls for goal-hook to read.

import { spawnSync } from "node:child_process";
import { appendFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const TIMEOUT_MS = 30_000;
const SESSIONS = join(process.env.GOALIFY_HOME || join(homedir(), ".goalify"), "sessions");
const IS_HEADLESS = process.argv.includes("run");
const NOT_FOUND = "goalify: goal-hook was not found, so goals are not enforced";

export const Goalify = async ({ client, directory }) => {
  // The user's copy of this plugin and the project's get the same client. One of them is enough.
  const served = (globalThis[Symbol.for("goalify")] ??= new WeakSet());
  if (served.has(client)) return {};
  served.add(client);

  const parents = new Map(); // For a subagent's session, the one that started it.
  const choices = new Map(); // For a session, the agent and model of its last prompt.
  const notLast = new Set(); // Messages after which OpenCode goes on by itself.
  const relaying = new Set(); // Sessions whose agent is only repeating an answer of goalify's.
  const ended = new Map(); // For a session whose goal is over or paused, when that was saved.
  const notices = new Map(); // For a session, what the user is still to be told.
  const lastWords = new Map(); // For a session, what the model said last.
  let shell = process.env.SHELL ?? (process.platform === "win32" ? "powershell" : "sh");
  let hasWarned = false;

  const root = (id) => (parents.has(id) ? root(parents.get(id)) : id);
  const saved = (id) => statSync(join(SESSIONS, id, "goal.json"), { throwIfNoEntry: false })?.mtimeMs;
  const hasGoal = (id) => ![undefined, ended.get(root(id))].includes(saved(root(id)));
  const log = (id) => join(SESSIONS, root(id), "opencode.jsonl");

  function tell(id, message) {
    if (message && IS_HEADLESS) process.stderr.write(`${message}\n`);
    else if (message) notices.set(root(id), message);
  }

  function ask(event, id, fields) {
    const input = JSON.stringify({
      hook_event_name: event,
      session_id: root(id),
      transcript_path: log(id),
      cwd: directory,
      ...fields,
    });
    const options = { input, cwd: directory, timeout: TIMEOUT_MS, encoding: "utf8", windowsHide: true };
    const { error, status, stdout, stderr } = spawnSync(HOOK, ["--host", "opencode"], options);
    if (error?.code === "ENOENT") {
      if (!hasWarned) tell(id, NOT_FOUND);
      hasWarned = true;
    } else if (status !== 0) {
      tell(id, `goalify: goal-hook failed, so nothing was judged: ${error?.message ?? stderr}`);
    }
    // goal-hook answers every stop of an active goal.
    if (event === "Stop" && status === 0 && !stdout) ended.set(id, saved(id));
    const answer = status === 0 && stdout ? JSON.parse(stdout) : {};
    tell(id, answer.user);
    return answer;
  }

  function record({ type, id, sessionID, tool, state, tokens }) {
    const { command, workdir, filePath } = state?.input ?? {};
    const { exit, outputPath } = state?.metadata ?? {};
    const ran = tool === "bash" && { shell, command, workdir, exit, output: state.output, outputPath };
    const line = { opencode: type, id, directory, tokens, tool, status: state?.status, filePath };
    const json = JSON.stringify({ ...line, ...state?.time, ...ran });
    appendFileSync(log(sessionID), `${json}\n`, { mode: 0o600 });
  }

  // No hook can veto a stop, but OpenCode's loop goes on if it finds a newer user message.
  // It does not wait for `event`, so this is a race: `ask` blocks the process to win it.
  // If it is lost, the agent stops with the goal still active.
  async function stop(id) {
    if (relaying.delete(id)) return;
    const { send_back: text } = ask("Stop", id, { last_assistant_message: lastWords.get(id) });
    if (text) await post(id, { text });
  }

  // The latest notice joins the conversation, so the agent's own claim is not the last word.
  // That must wait until the loop has ended. The model is not sent an `ignored` part.
  async function idle(id) {
    const text = notices.get(id);
    notices.delete(id);
    if (text) await post(id, { text, ignored: true });
  }

  async function post(id, part) {
    const body = { ...choices.get(id), noReply: true, parts: [{ type: "text", ...part }] };
    await client.session.prompt({ path: { id }, body });
  }

  return {
    config: async (settings) => {
      shell = settings.shell ?? shell;
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      choices.set(sessionID, { agent: message.agent, model: message.model });
      relaying.delete(sessionID);
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic && !part.ignored);
      if (parents.has(sessionID) || !typed.length) return;
      const prompt = typed.map((part) => part.text).join("\n");
      const { context, instead } = ask("UserPromptSubmit", sessionID, { prompt });
      if (context) typed.at(-1).text += `\n\n${context}`;
      // Throwing would keep the prompt from the model too, but shows as a server error.
      if (instead) {
        typed.forEach((part, at) => (part.text = at ? "-" : instead));
        relaying.add(sessionID);
      }
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      relaying.delete(sessionID);
      if (tool !== "bash" || !hasGoal(sessionID)) return;
      const { deny } = ask("PreToolUse", sessionID, { tool_input: { command: args.command, shell } });
      if (deny) throw new Error(deny);
    },
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.GOALIFY_OPENCODE_SESSION = root(sessionID);
    },
    "experimental.session.compacting": async ({ sessionID }, summary) => {
      if (parents.has(sessionID) || !hasGoal(sessionID)) return;
      const { context } = ask("SessionStart", sessionID, {});
      if (context) summary.context.push(context);
    },
    event: async ({ event: { type, properties } }) => {
      const { info, part } = properties;
      if (type.startsWith("session.") && info?.parentID) parents.set(info.id, info.parentID);
      if (type === "message.updated" && info.summary === true) notLast.add(info.id);
      if (type === "session.idle") await idle(properties.sessionID);
      if (type !== "message.part.updated") return;
      // Only the model's text has a time.
      if (part.type === "text" && part.time?.end) lastWords.set(part.sessionID, part.text);
      if (part.type === "tool") notLast.add(part.messageID);
      // A call's part is sent again with each piece of output, and when old output is pruned.
      const isDone = ["completed", "error"].includes(part.state?.status) && !part.state.time.compacted;
      const isStepEnd = part.type === "step-finish";
      if (!(isDone || isStepEnd) || !hasGoal(part.sessionID)) return;
      record(part);
      const goesOn = notLast.has(part.messageID) || ["tool-calls", "unknown"].includes(part.reason);
      if (isStepEnd && !goesOn && !parents.has(part.sessionID)) await stop(part.sessionID);
    },
  };
};
