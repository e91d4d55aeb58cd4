UCLASS()
class ADoor : public AActor
{
	GENERATED_BODY()
	ADoor() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 N;
	UPROPERTY(Replicated) int32 M;
	void Tag(FGameplayTag T) { using namespace Game; if (T == Game::Tags::Hit) FlushNetDormancy(); if (T == Tags::Hit) N++; }
	void Base() { if (AActor::IsHidden()) FlushNetDormancy(); if (IsHidden()) N++; }
};
