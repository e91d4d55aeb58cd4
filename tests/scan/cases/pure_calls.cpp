UCLASS()
class ADoor : public AActor
{
	GENERATED_BODY()
	ADoor() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 N;
	UPROPERTY(Replicated) int32 M;
	FLootTable Table;
	void Roll() { if (Table.IsRandomized()) FlushNetDormancy(); if (Table.IsRandomized()) N++; }
	void Seed() { if (Table.UsesRandomSeed()) FlushNetDormancy(); if (Table.UsesRandomSeed()) N++; }
	void Step(FNode* Node) { if (Node->Next()) FlushNetDormancy(); if (Node->Next()) N++; }
	void Load(FSoftObjectPath P) { if (P.TryLoad()) FlushNetDormancy(); if (P.TryLoad()) N++; }
};
