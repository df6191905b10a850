import { Get, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import { Call, ClusterCall, ClusterController, ClusterDesk, Reads } from '../clusters';
import { History } from './history';
import {
  historyEntrySchema,
  historyQuerySchema,
  historySummarySchema,
  revisionSchema,
  undoSchema,
  type HistoryEntry,
  type HistoryQuery,
  type HistorySummary,
  type Undo,
} from './history.schemas';
import { UndoDrafts } from './undo/undo-drafts';

@ClusterController('history', 'History')
export class HistoryController {
  constructor(
    private readonly desk: ClusterDesk,
    private readonly history: History,
    private readonly drafts: UndoDrafts,
  ) {}

  @Get()
  @Reads("List a cluster's writes, newest first", z.object({ items: z.array(historySummarySchema) }))
  async list(
    @Call() call: ClusterCall,
    @Query({ schema: historyQuerySchema }) query: HistoryQuery,
  ): Promise<{ items: HistorySummary[] }> {
    return { items: await this.history.list(await this.desk.read(call), query) };
  }

  @Get(':revision')
  @Reads('Read one write, with its changes, moves and diff', historyEntrySchema)
  async entry(
    @Call() call: ClusterCall,
    @Param('revision', { schema: revisionSchema }) revision: number,
  ): Promise<HistoryEntry> {
    return this.history.entry(await this.desk.read(call), revision);
  }

  @Get(':revision/undo')
  @Reads('Draft and preview the changes that undo a write, and store nothing', undoSchema)
  async undo(
    @Call() call: ClusterCall,
    @Param('revision', { schema: revisionSchema }) revision: number,
  ): Promise<Undo> {
    return this.drafts.draft(await this.desk.read(call), revision);
  }
}
