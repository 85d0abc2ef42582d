/** The commands that run tools. The server lists the tools, so a new one needs no change here. */

import * as vscode from "vscode";
import type { Answers } from "./answers";
import type { Connection } from "./connection";
import type { Node } from "./moduleTree";
import { chooseFolder, isInside } from "./projects";
import { askArguments } from "./prompts";
import { listModules, listTools, runTool, type Tool } from "./protocol";

/** The tools used most have a command of their own, which asks only for what is required. */
export const SHORTCUTS = {
  "yanxi.discover": "module_discover",
  "yanxi.report": "module_report",
  "yanxi.search": "module_search",
  "yanxi.create": "module_create",
  "yanxi.read": "module_read",
  "yanxi.validate": "module_validate",
  "yanxi.sync": "module_sync",
};

/** Runs the named tool, or the user's choice, on the tree's module if the command came from there. */
export async function askAndRun(
  connection: Connection,
  answers: Answers,
  name?: string,
  node?: Node,
): Promise<void> {
  const tools = await connection.request(listTools, {});
  const tool = name ? tools.find((each) => each.name === name) : await chooseTool(tools);
  if (!tool) {
    if (name) throw new Error(`This version of the yanxi command has no ${name}.`);
    return;
  }
  const module = node?.kind === "module" && "module" in tool.parameters.properties ? node.module : undefined;
  const folder = module ? vscode.Uri.parse(module.root) : await chooseFolder();
  if (!folder) return;
  const names = (await connection.request(listModules, {}))
    .filter((each) => isInside(folder, vscode.Uri.parse(each.root)))
    .map((each) => each.name);
  const values = await askArguments(tool, module ? { module: module.name } : {}, names, !name);
  if (!values || (tool.effect !== "reads" && !(await saveFirst(folder)))) return;
  const answer = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: `Yanxi: ${tool.name}` },
    () => connection.request(runTool, { name: tool.name, arguments: values, uri: folder.toString() }),
  );
  await answers.show(`${tool.name}${answer.failed ? " (failed)" : ""}`, answer.text);
}

async function chooseTool(tools: Tool[]): Promise<Tool | undefined> {
  const items = tools.map((tool) => ({
    label: tool.name,
    description: tool.effect,
    detail: tool.description,
    tool,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "Yanxi tool", matchOnDetail: true }))?.tool;
}

/** Tools work on the disk, so with unsaved text they would judge, or overwrite, something else. */
async function saveFirst(folder: vscode.Uri): Promise<boolean> {
  const unsaved = vscode.workspace.textDocuments.filter((each) => each.isDirty && isInside(each.uri, folder));
  if (!unsaved.length) return true;
  const detail = unsaved.map((each) => vscode.workspace.asRelativePath(each.uri)).join("\n");
  const agreed = await vscode.window.showWarningMessage(
    "This tool works on saved files.",
    { modal: true, detail },
    "Save and Run",
  );
  return agreed !== undefined && (await Promise.all(unsaved.map((each) => each.save()))).every(Boolean);
}
