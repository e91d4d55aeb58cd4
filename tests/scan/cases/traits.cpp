USTRUCT()
struct FKnot : public FFastArraySerializerItem
{
	GENERATED_BODY()
	UPROPERTY() int32 Turns;
};

USTRUCT()
struct FDeltaKnots : public FFastArraySerializer
{
	GENERATED_BODY()
	UPROPERTY() TArray<FKnot> Items;
};

template <>
struct TStructOpsTypeTraits<FDeltaKnots> : public TStructOpsTypeTraitsBase2<FDeltaKnots>
{
	enum { WithNetDeltaSerializer = true };
};

USTRUCT()
struct FPlainKnots : public FFastArraySerializer
{
	GENERATED_BODY()
	UPROPERTY() TArray<FKnot> Items;
};

UCLASS()
class ARope : public AActor
{
	GENERATED_BODY()
	UPROPERTY(Replicated) FDeltaKnots Delta;
	UPROPERTY(Replicated) FPlainKnots Plain;
	void TieDelta() { Delta.Items[0].Turns++; } // expect: not-marked
	void TiePlain() { Plain.Items[0].Turns++; } // expect: not-marked (warning)
};
