// The frameworks that a project targets, by as much of MSBuild's evaluation as needs no SDK.
import { posix } from 'node:path';
import type { Files } from '../files';
import type { Folder } from '../folder';
import { tidyPath } from '../shared/paths';

/** An element by its tag, with its attributes under `:@`. */
type Element = Record<string, Element[]> & { ':@'?: Record<string, string>; '#text'?: string };

/** It is in the value of whatever only MSBuild could work out. */
const UNKNOWN = '$(';
const SYSTEMS: Record<string, string> = { win32: 'windows', darwin: 'osx' };

const documents = new WeakMap<Files, Map<string, Promise<Element[]>>>();

/** .NET Framework, such as net48, and .NET for one system, such as net8.0-windows. */
export function canRun(framework: string, platform: string): boolean {
  if (/^net\d\d\d?$|-windows/.test(framework)) return platform === 'win32';
  return !needsWorkload(framework);
}

/** Without the workload, not even its packages can be restored. */
export const needsWorkload = (framework: string): boolean =>
  /-(?:android|ios|mac(?:os|catalyst)|tvos|tizen)/.test(framework);

/** On `platform`, a value of `process.platform`. Empty where that is not certain. */
export async function frameworksOf(path: string, root: Folder, platform: string): Promise<string[]> {
  const properties = new Properties(root, platform, posix.parse(path).name);
  await properties.importNearest('Directory.Build.props', root.at(posix.dirname(path)));
  await properties.import(path);
  const list =
    properties.get('TargetFramework') ||
    properties.get('TargetFrameworks') ||
    properties.get('TargetFrameworkVersion').replace('v', 'net').replaceAll('.', '');
  return list.includes(UNKNOWN) ? [] : [...new Set(list.toLowerCase().match(/[^\s;]+/g))];
}

class Properties {
  private readonly values = new Map<string, string>();
  private readonly imported = new Set<string>();

  constructor(
    private readonly root: Folder,
    private readonly platform: string,
    project: string,
  ) {
    this.values.set('os', platform === 'win32' ? 'Windows_NT' : 'Unix');
    this.values.set('configuration', 'Debug').set('msbuildprojectname', project).set('visualstudioversion', '17.0');
  }

  get(name: string): string {
    return this.values.get(name.toLowerCase()) ?? '';
  }

  async importNearest(name: string, start: Folder, isApplied: boolean | null = true): Promise<void> {
    for (const folder of start.lineage())
      if (await folder.find(name)) return this.import(folder.at(name).path, isApplied);
  }

  /** `isApplied` is null under a condition that cannot be judged. */
  async import(path: string, isApplied: boolean | null = true): Promise<void> {
    if (this.imported.has(path)) return;
    this.imported.add(path);
    await this.apply(
      await parsed(await this.root.text(path), this.root.workspace),
      '',
      this.root.at(posix.dirname(path)),
      isApplied,
    );
  }

  private async apply(elements: Element[], parent: string, folder: Folder, outer: boolean | null): Promise<void> {
    for (const element of elements) {
      const [tag = ''] = Object.keys(element);
      const { Condition = '', Project = '' } = element[':@'] ?? {};
      const own = /^(?:When|Otherwise)$/.test(tag) ? null : this.judge(Condition);
      if (own === false || tag === '#text') continue;
      const isApplied = outer && own;
      const children = element[tag] ?? [];
      if (parent === 'PropertyGroup')
        this.values.set(tag.toLowerCase(), isApplied ? this.valueOf(tag, children[0]?.['#text'] ?? '') : UNKNOWN);
      else if (tag === 'Import') await this.follow(Project, folder, isApplied);
      else if (/^(?:Project|PropertyGroup|ImportGroup|Choose|When|Otherwise)$/.test(tag))
        await this.apply(children, tag, folder, isApplied);
    }
  }

  private async follow(typed: string, folder: Folder, isApplied: boolean | null): Promise<void> {
    const [above] = (typed.includes('FileAbove') && /[\w.]+\.props/.exec(typed)) || [];
    if (above) return this.importNearest(above, folder.at('..'), isApplied);
    const path = tidyPath(typed.replace(/^\$\(MSBuildThisFileDirectory\)/, './'));
    if (!path.includes(UNKNOWN)) await this.import(folder.at(path).path, isApplied);
  }

  /** A property that was not seen may come from the SDK or a package. One may add to itself, though. */
  private valueOf(own: string, text: string): string {
    const isKnown = (name: string): boolean => name === own.toLowerCase() || this.values.has(name);
    return (text.toLowerCase().match(/(?<=\$\()\w+(?=\))/g) ?? []).every(isKnown) ? this.expand(text) : UNKNOWN;
  }

  private expand(text: string): string {
    return text.replace(/\$\((\w+)\)/g, (_, name: string) => this.get(name));
  }

  private judge(condition: string): boolean | null {
    if (!condition.trim()) return true;
    const text = this.expand(condition)
      .toLowerCase()
      .replace(/\$\(\[msbuild\]::isosplatform\(\W?(\w+)\W?\)\)/g, (_, system: string) =>
        String(system === (SYSTEMS[this.platform] ?? this.platform)),
      )
      .replaceAll("'", '')
      .trim();
    if (/\(| or /.test(text)) return null;
    const parts = text.split(' and ').map((part) => holds(part.trim()));
    return parts.includes(false) ? false : parts.includes(null) ? null : true;
  }
}

function holds(text: string): boolean | null {
  const [, version, limit] = /^([\d.]+) *(?:<|&lt;) *([\d.]+)$/.exec(text) ?? [];
  if (limit) return parseFloat(version!) < parseFloat(limit);
  const [, left, sign, right] = /^(.*?) *([=!])= *(.*)$/.exec(text) ?? [];
  if (sign) return (left === right) === (sign === '=');
  return /^!?(?:true|false)$/.test(text) ? text === 'true' || text === '!false' : null;
}

/** Every project reads the same shared files. */
function parsed(xml: string, workspace: Files): Promise<Element[]> {
  const known = documents.get(workspace) ?? documents.set(workspace, new Map()).get(workspace)!;
  return known.get(xml) ?? known.set(xml, parse(xml)).get(xml)!;
}

async function parse(xml: string): Promise<Element[]> {
  const { XMLParser } = await import('fast-xml-parser');
  const options = { preserveOrder: true, ignoreAttributes: false, attributeNamePrefix: '' };
  try {
    return new XMLParser({ ...options, parseTagValue: false, processEntities: false }).parse(xml) as Element[];
  } catch {
    // The build will say what is wrong with it.
    return [];
  }
}
