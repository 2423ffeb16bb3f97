import type { Ecosystem } from '../ecosystem';
import { detect, detectMembers, holds, lists } from './detect';
import { FRAME, dotnetTest } from './dotnet-test';
import { languages } from './language';
import { dotnetFormat, msbuild } from './msbuild';
import { testingPlatform } from './testing-platform';

export const dotnet: Ecosystem = {
  name: 'dotnet',
  languages,
  markers: ['*.sln', '*.slnx', '*.csproj', '*.fsproj', '*.vbproj'],
  detect,
  // Detection at the root plans for every test project in the tree.
  holds,
  lists,
  detectMembers,
  paths: {
    tests: [/.*\.verified\.(?:txt|json|xml|png|cs)/],
    testFolders: [/[^/]+\.(?:[a-z\d]*tests|(?:unit|integration)?test|specs)(?:\.[^/]+)?/],
    testClasses: [/(?:Test[A-Z]\w*|\w*(?:Tests?|TestCase|[a-z]IT))\.(?:cs|fs|vb)/],
    manifests: [/.*\.(?:(?:cs|fs|vb|vcx)?proj|sln[xf]?)|packages\.(?:config|lock\.json)|paket\.(?:dependencies|lock)/],
    config: [
      /.*\.(?:props|targets|runsettings|ruleset|globalconfig)|directory\.build\..*|global\.json|nuget\.config/,
      /(?:.*\.)?(?:xunit\.runner|testconfig)\.json|dotnet-tools\.json|stylecop\.json|globalsuppressions\.cs/,
    ],
    outputFolders: [/obj/],
  },
  tools: [dotnetTest, testingPlatform, msbuild, dotnetFormat],
  commands: { programs: /dotnet/, onlyLook: /dotnet (?:--info|--list-sdks)/ },
  dependencies: {
    declaredIn: /[^/]+\.[cf]sproj|Directory\.Packages\.props|global\.json/,
    complaints: [
      [
        /A compatible \.NET SDK was not found|The current \.NET SDK does not support targeting/,
        'The project needs another version of the .NET SDK. Install the one that global.json or the project names',
      ],
      [/You must install or update \.NET to run/, 'The tests need a .NET runtime that is not installed. Install it'],
      [
        /Unable to load the service index for source|Unable to find package \S+\. No packages exist/,
        "The project's packages could not be restored. Check the network and nuget.config",
      ],
    ],
  },
  stack: {
    frames: [FRAME],
    foreign: /^\s*at (?:System|Microsoft|Xunit|NUnit)\.(?!.*:line \d).*\)$/,
  },
  noise: /^ {2}(?:Determining projects to restore|All projects are up-to-date|Restored \S+proj |\S+ -> \S+\.dll$)/,
};
