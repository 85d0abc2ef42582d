/** Asks for a tool's arguments, as its JSON Schema describes them. Each answer is undefined when cancelled. */

import * as vscode from "vscode";
import type { Arguments, Parameter, Tool } from "./protocol";

/** Asks for what is required and not given, then offers the optional arguments if `withOptions`. */
export async function askArguments(
  tool: Tool,
  given: Arguments,
  modules: string[],
  withOptions: boolean,
): Promise<Arguments | undefined> {
  const values = { ...given };
  const open = Object.entries(tool.parameters.properties).filter(
    ([name]) => !(name in given) && name !== "project_dir",
  );
  const optional = open.filter(([name]) => !tool.parameters.required?.includes(name));
  for (const [name, parameter] of open.filter((pair) => !optional.includes(pair))) {
    values[name] = await askValue(tool, name, parameter, modules);
    if (values[name] === undefined) return undefined;
  }
  while (withOptions && optional.length) {
    const options = optional.map(([name, parameter]) => ({
      label: name,
      description: JSON.stringify(values[name] ?? parameter.default ?? null),
      detail: parameter.description,
      parameter,
    }));
    const choice = await vscode.window.showQuickPick<vscode.QuickPickItem & { parameter?: Parameter }>(
      [{ label: "$(play) Run" }, ...options],
      { title: tool.name, placeHolder: "Run, or set an option first" },
    );
    if (!choice) return undefined;
    if (!choice.parameter) break;
    values[choice.label] =
      (await askValue(tool, choice.label, choice.parameter, modules)) ?? values[choice.label];
  }
  return values;
}

async function askValue(tool: Tool, name: string, parameter: Parameter, modules: string[]): Promise<unknown> {
  const { type, enum: allowed } = parameter.anyOf?.find((choice) => choice.type !== "null") ?? parameter;
  const look = {
    title: `${tool.name}: ${name}`,
    placeHolder: parameter.description ?? name,
    ignoreFocusOut: true,
  };
  const choices =
    type === "boolean" ? ["true", "false"] : name === "module" && modules.length ? modules : allowed;
  const isText = type === "string";
  const text = await (choices
    ? vscode.window.showQuickPick(choices, look)
    : vscode.window.showInputBox({
        ...look,
        validateInput: isText ? undefined : (typed) => jsonFault(typed, type),
      }));
  return text === undefined || isText ? text : JSON.parse(text);
}

function jsonFault(text: string, type = "value"): string | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch {
    return `Enter a JSON ${type}.`;
  }
}
