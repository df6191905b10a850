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
} from '@berth/history';
import { Get, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import { ClusterController, Reads, Stored, type StoredCluster } from '../clusters';
import { History } from './history';

@ClusterController('history', 'History')
export class HistoryController {
  constructor(private readonly history: History) {}

  @Get()
  @Reads("List a cluster's writes, newest first", z.object({ items: z.array(historySummarySchema) }))
  async list(
    @Stored() stored: StoredCluster,
    @Query({ schema: historyQuerySchema }) query: HistoryQuery,
  ): Promise<{ items: HistorySummary[] }> {
    return { items: await this.history.list(stored, query) };
  }

  @Get(':revision')
  @Reads('Read one write, with its changes, moves and diff', historyEntrySchema)
  entry(
    @Stored() stored: StoredCluster,
    @Param('revision', { schema: revisionSchema }) revision: number,
  ): Promise<HistoryEntry> {
    return this.history.entry(stored, revision);
  }

  @Get(':revision/undo')
  @Reads('Draft and preview the changes that undo a write, and store nothing', undoSchema)
  undo(
    @Stored() stored: StoredCluster,
    @Param('revision', { schema: revisionSchema }) revision: number,
  ): Promise<Undo> {
    return this.history.undo(stored, revision);
  }
}
