#!/usr/bin/env node
import { program } from 'commander';
import { registerAdminCommands } from '../../cli/src/admin';

registerAdminCommands(program);
await program.parseAsync();
